"""Finding values in segments: rules, declared terms and recall models. It knows no format."""
