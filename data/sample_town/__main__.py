from pathlib import Path

from data.sample_town.files import write_sample

write_sample(Path(__file__).parents[1] / "sample")
