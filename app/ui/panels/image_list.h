#pragma once

#include "model/files/opener.h"
#include "ui/widgets/section.h"

#include <QWidget>

class QLabel;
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

    /// A lone image then has only its name, and leaves the room to its steps.
    void setBrief(bool isBrief);

signals:
    void menuWanted(const texelview::ImageVersion& image, QPoint onScreen);

private:
    void refresh();
    void setRows(const std::vector<ImageVersion>& rows);
    void refreshParts(const Document* document);
    void reopen();

    ImageSet& images_;
    Opener& opener_;
    QLabel* title_;
    QTreeWidget* tree_;
    std::vector<ImageVersion> rows_;
    QSpinBox* frame_;
    QSlider* frameSlider_;
    QListWidget* layer_;
    Section* layers_;
    bool isBrief_ = false;
};

} // namespace texelview
