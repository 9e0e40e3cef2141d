#pragma once

#include "model/files/opener.h"
#include "ui/widgets/section.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QTreeWidget;

namespace texelview {

/// The open images and their results, any of which can be made A or B; the controls for stacks; and the
/// layers.
class ImageList : public QWidget {
    Q_OBJECT

public:
    ImageList(ImageSet& images, Opener& opener, const QList<QAction*>& actions,
              const QList<QWidget*>& controls);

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
    QListWidget* layer_;
    Section* layers_;
    bool isBrief_ = false;
};

} // namespace texelview
