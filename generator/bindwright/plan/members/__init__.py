"""Plans what each class and namespace has, with a module for each kind of member."""
