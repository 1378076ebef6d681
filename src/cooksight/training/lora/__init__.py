"""The CookAnything paper's trained mode: a LoRA that learns from step photos through the method's own attention."""
