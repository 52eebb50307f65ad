"""Exchanging signed, encrypted bundles between laptops and their hospital through a drop."""
