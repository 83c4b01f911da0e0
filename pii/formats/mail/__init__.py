"""Mail. Whatever it came as, its copy is an EML file that is built anew."""
