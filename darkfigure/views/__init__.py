"""What pages and reports show, built with no Streamlit."""
