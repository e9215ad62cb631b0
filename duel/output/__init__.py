"""Results for people and for programs. `dispatch` says what can be made of one."""
