"""Jinja templates and styles, installed as the package f1report_templates."""
