"""The Share and Export dialogs."""
