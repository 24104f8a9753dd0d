"""Maps: one description (`layers`), drawn as a web page (`html`), a picture (`png`) or data (`geojson`)."""
