"""What a lesson is made of, and how it is run. Nothing here uses Streamlit."""
