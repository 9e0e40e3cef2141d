#pragma once

#include "model/files/opener.h"

#include <QWidget>

class QListWidget;
class QSlider;
class QSpinBox;
class QTreeWidget;

namespace texelview {

/// The open images and their results, any of which can be made A or B; and the frame or layer shown.
class ImageList : public QWidget {
    Q_OBJECT

public:
    ImageList(ImageSet& images, Opener& opener, const QList<QAction*>& actions);

signals:
    void menuWanted(const texelview::ImageVersion& image, QPoint onScreen);

private:
    void refresh();
    void setRows(const std::vector<ImageVersion>& rows);
    void refreshParts(const Document* document);
    void reopen();

    ImageSet& images_;
    Opener& opener_;
    QTreeWidget* tree_;
    std::vector<ImageVersion> rows_;
    QSpinBox* frame_;
    QSlider* frameSlider_;
    QListWidget* layer_;
};

} // namespace texelview
