import os
import tempfile

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Tests must neither read nor change the preferences and the sample of whoever runs them.
_home = tempfile.TemporaryDirectory(prefix="darkfigure-tests-")
os.environ["DARKFIGURE_CONFIG"] = f"{_home.name}/config"
os.environ["DARKFIGURE_DATA"] = f"{_home.name}/data"
