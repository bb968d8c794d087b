"""Modules that Salt loads through the entry point `salt.loader`."""
