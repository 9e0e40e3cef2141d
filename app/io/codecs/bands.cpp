#include "io/codecs/bands.h"

#include <algorithm>

namespace texelview::io {

std::vector<int> chooseBands(Header& header, const std::vector<int>& color, int count,
                             const ReadOptions& options) {
    std::vector<std::vector<int>> groups;
    for (int band = 0; band < count; ++band) {
        if (std::ranges::count(color, band) > 0)
            continue;
        if (groups.empty() || groups.back().size() == 4 || groups.back().back() != band - 1)
            groups.emplace_back();
        groups.back().push_back(band);
    }
    QStringList names;
    for (const std::vector<int>& group : groups)
        names << (group.size() == 1 ? QString("band%1").arg(group[0] + 1)
                                    : QString("bands%1-%2").arg(group[0] + 1).arg(group.back() + 1));
    if (!color.empty()) {
        groups.insert(groups.begin(), color);
        names.prepend("color");
    }
    header.layersAreBands = names.size() > 1;
    header.bandCount = header.layersAreBands ? count : 0;
    header.layers = header.layersAreBands ? names : QStringList();
    const int index = layerIndex(options, header.layers);
    header.layer = header.layers.value(index);
    if (index == 0 && !color.empty())
        return color;
    header.isData = true;
    header.hasAlpha = header.premultiplied = false;
    header.channels = int(groups[index].size());
    std::ranges::transform(groups[index], header.channelNames.begin(),
                           [&](int band) { return count == 1 ? "Y" : std::to_string(band + 1); });
    return groups[index];
}

} // namespace texelview::io
