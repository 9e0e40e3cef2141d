#pragma once

#include "io/folder.h"
#include "io/image_file.h"
#include "support/test_images.h"

#include <QDir>
#include <QFileInfo>
#include <QTemporaryDir>

/// A folder of files for one test.
class Files : public QTemporaryDir {
public:
    QString add(const QString& name, const texel::Image& image) const {
        texelview::io::makeFolder(texelview::Path(filePath(name)).folder());
        texelview::io::writeImage(filePath(name), image, {}, {.overwrite = true});
        return filePath(name);
    }

    QString add(const QString& name, const QByteArray& bytes) const {
        QDir().mkpath(QFileInfo(filePath(name)).path());
        QFile file(filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName()
                                                                                    : QString();
    }

    /// Leads to `target` as it is spelled, relative to the link.
    void link(const QString& name, const char* target) const {
        texelview::io::makeFolder(texelview::Path(filePath(name)).folder());
        std::filesystem::create_symlink(target, filePath(name).toStdString());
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
