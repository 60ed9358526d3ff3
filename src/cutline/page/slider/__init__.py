"""The slider's axis, stops and presets."""
