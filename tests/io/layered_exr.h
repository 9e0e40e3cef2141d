#pragma once

#include <QStringList>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>

#include <functional>
#include <vector>

/// A file as a renderer writes it. `sample` takes a channel's name, a column and a row.
inline QString writeLayeredExr(const QString& path, const QStringList& channels,
                               const std::function<float(const QString&, int, int)>& sample, int width = 48,
                               int height = 32) {
    Imf::Header header(width, height);
    header.insert("renderer", Imf::StringAttribute("<b>path tracer</b>"));
    Imf::FrameBuffer buffer;
    std::vector<std::vector<float>> planes;
    for (const QString& name : channels) {
        std::vector<float>& plane = planes.emplace_back(std::size_t(width) * height);
        for (int i = 0; i < width * height; ++i)
            plane[i] = sample(name, i % width, i / width);
        header.channels().insert(name.toStdString(), Imf::Channel(Imf::FLOAT));
        buffer.insert(name.toStdString(), Imf::Slice::Make(Imf::FLOAT, plane.data(), header.dataWindow()));
    }
    Imf::OutputFile file(qPrintable(path), header);
    file.setFrameBuffer(buffer);
    file.writePixels(height);
    return path;
}
