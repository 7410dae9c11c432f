"""Makes C++ of a plan. Single expressions are spelled here, and statements are laid out in templates/cpp/."""
