name: Steward
