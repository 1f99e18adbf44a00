format_version: 1
description: A glide from above the ridge down to the valley.
wing: training
site: ridge
weather: calm
air_start_m: 20
