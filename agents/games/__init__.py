"""The games of two sides that duels and training take: the platoon's own, and any other."""
