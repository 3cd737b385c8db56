"""A folder that is resolved again whenever its inbox changes."""
