"""From a task with variables to numbered facts and actions, and to states of a few words."""
