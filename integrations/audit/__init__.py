"""The audit log and its exports."""
