-- Every node reads how a delivery stands from its window.
DROP TABLE attempts;
