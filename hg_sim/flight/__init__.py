"""The glider as a point mass with an attitude, after Deltaplan's model. See docs/model.md."""
