#pragma once

#include "model/document/view_model.h"
#include "ui/panels/image_list.h"

#include <QPointer>

class QAbstractButton;
class QScrollArea;

namespace texelview {

/// The one column beside the pictures: the open images, over the page that the job at hand needs.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    enum class Page { Steps, Measures, Info };
    struct Parts {
        QWidget* addStep;
        ImageList* images;
        /// Indexed by Page.
        std::array<QWidget*, 3> pages;
        QAbstractButton* foldedMeasures;
    };

    /// One that `remembers` opens as it was left.
    SidePanel(const ImageSet& images, const ViewModel& viewModel, const Parts& parts, bool remembers);

    bool isWanted() const { return isWanted_; }
    void setWanted(bool isWanted);
    bool isOn(Page page) const { return isWanted_ && page_ == page; }
    void turnTo(Page page);
    /// Turns to that page, or from there hides the panel.
    void toggle(Page page);
    /// Scrolls to it, once it has its place.
    void reveal(QWidget* widget);
    QSize sizeHint() const override;

signals:
    void changed();

private:
    Page pageForTheJob() const;
    void followJob();
    void display();
    void remember() const;

    const ImageSet& images_;
    const ViewModel& viewModel_;
    Parts parts_;
    bool remembers_;
    bool isWanted_ = true;
    Page page_ = Page::Steps;
    /// The user's choice holds until the job changes.
    Page jobPage_ = Page::Steps;
    bool hasMarks_ = false;
    std::array<QAbstractButton*, 3> tabs_{};
    QScrollArea* scroll_ = nullptr;
    QPointer<QWidget> revealed_;
};

} // namespace texelview
