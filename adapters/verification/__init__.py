"""`gymport verify`: runs a program on its original stack and under gymport, step by step."""
