"""What a plan is made of. Nothing here decides anything."""
