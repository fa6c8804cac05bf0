"""What a program's code shows of its releases. Each library has a small reader of its own."""
