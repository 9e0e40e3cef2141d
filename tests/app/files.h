#pragma once

#include "io/image_file.h"
#include "support/test_images.h"

#include <QDir>
#include <QFileInfo>
#include <QTemporaryDir>

/// A folder of files for one test.
class Files : public QTemporaryDir {
public:
    QString add(const QString& name, const texel::Image& image) const {
        QDir().mkpath(QFileInfo(filePath(name)).path());
        texelview::io::writeImage(filePath(name), image, {}, {.overwrite = true});
        return filePath(name);
    }

    QString add(const QString& name, const QByteArray& bytes) const {
        QDir().mkpath(QFileInfo(filePath(name)).path());
        QFile file(filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName()
                                                                                    : QString();
    }

    QByteArray bytes(const QString& name) const {
        QFile file(filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    texel::Image image(const QString& name) const { return texelview::io::readImage(filePath(name)).image; }
};

inline texel::Image opaqueNoise(texel::Size size, unsigned seed = 1) {
    return test_images::hostile(size, {.hasAlpha = false}, seed);
}

inline texel::Image grey(texel::Size size, int level) {
    return test_images::flat(size, {{level / 255.0, level / 255.0, level / 255.0, 1}});
}
