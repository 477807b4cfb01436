"""What is fitted on held-out speech once the network is trained."""
