"""Converts the registry's legacy XML to the JSON of its API."""
