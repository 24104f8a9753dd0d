"""From the police files' rows to records, and what each file covers."""
