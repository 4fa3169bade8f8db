"""A test agent for login pages. Import from its modules: this file stays empty to load fast."""
