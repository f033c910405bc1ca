"""What participants do: forming teams and submitting outputs."""
