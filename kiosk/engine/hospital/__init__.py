"""What happens after screening: who is examined, what is found, and which model goes back."""
