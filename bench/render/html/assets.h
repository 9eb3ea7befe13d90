// The files of these names in this folder, which assets.cmake embeds.
#pragma once

extern const char asset_chart_css[], asset_page_css[], asset_sort_js[];
