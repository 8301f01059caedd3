"""What leaves the window: tickets, JUnit, exports and change lists."""
