"""`--set NAME=VALUE`: changes a program's settings in the text of its files, in memory."""
