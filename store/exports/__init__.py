"""Records in forms that other systems read."""
