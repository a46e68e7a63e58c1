"""The update agent: keeps a device on the model that its fleet names, and never without a verified one."""
