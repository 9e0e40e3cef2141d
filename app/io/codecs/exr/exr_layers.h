#pragma once

#include <QStringList>

#include <ImfMultiPartInputFile.h>

#include <array>
#include <vector>

namespace texelview::io {

/// Channels that are shown together.
struct ExrLayer {
    QString name;
    int part = 0;
    QString prefix;
    /// For red, green, blue and alpha; empty where there is none.
    std::array<QString, 4> channels;
    bool isGray = false;
    bool isLuminanceChroma = false;
    bool holdsIntegers = false;

    /// Not depth, normals or the like, as far as its names tell.
    bool isColor() const;
};

/// The one that is likeliest to be the picture comes first.
std::vector<ExrLayer> layersOf(const Imf::MultiPartInputFile& file);

/// Whether channels of these names are read together, and in this order.
bool formOneLayer(const QStringList& channels);

} // namespace texelview::io
