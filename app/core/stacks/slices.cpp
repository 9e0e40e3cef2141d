#include "core/stacks/slices.h"

#include <algorithm>

namespace texelview {

namespace {

std::vector<Slice> channelsOf(Source& source, const io::FileInfo& info, const io::Part& part) {
    std::vector<Slice> slices;
    for (const QString& layer : info.layersAreBands ? info.layers : QStringList{part.layer}) {
        const io::Part own = part.at(part.frame, layer);
        const texel::Format format =
            (info.layersAreBands ? source.describe(own.reading()) : info).pixelFormat;
        for (const int channel : format.ownChannels())
            slices.push_back({own, channel,
                              info.layersAreBands ? QString::number(slices.size() + 1)
                                                  : QString::fromStdString(format.nameOf(channel))});
    }
    return slices;
}

} // namespace

QString stackAxesOf(const io::FileInfo& info) {
    QString letters;
    for (const io::Axis& axis : info.axes)
        if (axis.length > 1 && axis.letter != 'Y' && axis.letter != 'X' && axis.letter != 'S')
            letters += axis.letter;
    if (const io::Axis* channels = io::axisNamed(info.axes, 'C');
        channels && !channels->indexesFrames && letters.contains('C'))
        letters = letters.remove('C') + 'C';
    return letters;
}

bool isStack(const io::FileInfo& info) {
    return info.frameCount > 1 || info.layersAreBands ||
           (info.pixelFormat.isData() && info.pixelFormat.channels > 1);
}

std::vector<Slice> slicesAlong(Source& source, const io::FileInfo& info, const io::Part& part, char axis) {
    std::vector<Slice> slices;
    const io::Axis* along = io::axisNamed(info.axes, axis);
    if ((axis == 0 && info.frameCount == 1) || (along && !along->indexesFrames))
        return channelsOf(source, info, part);
    const io::Axes stacked = io::frameAxesOf(info.axes);
    along = axis == 0 && stacked.size() == 1 ? stacked.data() : along;
    for (int i = 0; i < (along ? along->length : axis == 0 ? info.frameCount : 0); ++i) {
        const int frame = along ? io::frameAt(info.axes, part.frame, along->letter, i) : i + 1;
        slices.push_back({part.at(frame, part.layer), -1,
                          along ? QString("%1 %2").arg(i + 1).arg(along->names.value(i)).trimmed()
                                : io::placeText(info.axes, frame)});
    }
    return slices;
}

QString distanceText(const io::Axis& axis, double places) {
    return axis.spacing > 0 ? QString::number(places * axis.spacing, 'g', 5) + ' ' + axis.unit : QString();
}

} // namespace texelview
