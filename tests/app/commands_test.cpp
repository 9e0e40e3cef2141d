// What the window is told to do happens, and never costs the user a file or the window.
#include "app/driver.h"
#include "model/files/recovery.h"

#include <QClipboard>
#include <QMimeData>

#include <sys/resource.h>

using namespace texel;
using namespace texelview;

namespace {

void drop(Driver& user, const Path& path) {
    QMimeData data;
    data.setUrls(
        {QUrl::fromEncoded("file://" + QByteArray::fromStdString(path.bytes()).toPercentEncoding("/"))});
    QDragEnterEvent enter(QPoint(300, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&user.window, &enter);
    QDropEvent event({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&user.window, &event);
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void everyDropArrivesInOrder() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({}));
        const QStringList paths{files.add("a.png", grey({2000, 2000}, 1)),
                                files.add("r.json", R"({"version": 1, "steps": [{"step": "copy"}]})"),
                                files.add("b.png", grey({64, 64}, 2)), files.add("c.png", grey({64, 64}, 3))};
        for (const QString& path : paths)
            drop(user, path);
        QVERIFY(user.settle());
        QStringList names;
        for (const Document* document : user.workspace().images.all())
            names << document->name();
        QCOMPARE(names, (QStringList{"a.png", "b.png", "c.png"}));
        QCOMPARE(user.steps().steps().size(), 1U);
    }

    void everyStepFileArrives() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({2000, 2000}, 1))}));
        for (const char* name : {"b.png", "c.png"}) {
            Step step = makeStep(StepKind::Add);
            step.setFile(files.add(name, grey({2000, 2000}, 2)).toStdString());
            user.window.opener().readStepFile(step, [&](const Step& loaded) { user.steps().add(loaded); });
        }
        QVERIFY(user.settle());
        QCOMPARE(user.steps().steps().size(), 2U);
    }

    void everySetOfClosedStepsIsArchived() {
        const Files files;
        {
            Workspace workspace({BackendKind::Cpu});
            Recovery recovery(workspace.images, workspace.viewModel, workspace.notifier,
                              files.filePath("unsaved"));
            for (int i = 1; i <= 10; ++i) {
                const ImageRequest file{files.add(QString("%1.png").arg(i), grey({4, 4}, i))};
                workspace.images.add(readFrame(file.open(), {}), {{makeStep(StepKind::Blur, {double(i)})}});
                recovery.markSaved({});
                workspace.images.clear();
                recovery.markSaved({});
            }
        }
        QCOMPARE(QDir(files.filePath("unsaved")).entryList({"offered-*"}).size(), 10);
    }

    void aNameThatIsNotUtf8IsDroppedBrowsedAndRemembered() {
        const Files files;
        const Path first = files.add(losslessText("1\xff.png"), grey({64, 64}, 10));
        const Path second = files.add(losslessText("2\xff.png"), grey({64, 64}, 20));
        Driver user(onCpu);
        QVERIFY(user.open({}));
        drop(user, first);
        QCOMPARE(levelShown(user), 10);
        QCOMPARE(user.label(0), R"(1\xFF.png)");
        user.press(Qt::Key_Right);
        QCOMPARE(levelShown(user), 20);
        writeComparison(files.filePath("c.texelview"),
                        user.workspace().images.snapshot(user.workspace().viewModel.state()));
        QVERIFY(readComparison(files.filePath("c.texelview")).images.at(0).path == second);
    }

    void nothingIsSavedOverAFileThatIsOpen_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("target");
        QTest::newRow("a recipe") << "saveRecipe"
                                  << "a.png";
        QTest::newRow("a comparison, by a link") << "saveComparison"
                                                 << "link.texelview";
        QTest::newRow("the result, over a step's image") << "saveResult"
                                                         << "b.png";
    }
    void nothingIsSavedOverAFileThatIsOpen() {
        QFETCH(QString, command);
        QFETCH(QString, target);
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({64, 64}, 10))}));
        files.link("link.texelview", "a.png");
        Step step = makeStep(StepKind::Add);
        step.setFile(files.add("b.png", grey({64, 64}, 20)).toStdString());
        io::loadStepFile(step);
        user.steps().add(step);
        const QByteArray before = files.bytes(target);
        Driver::willChoose(files.filePath(target));
        user.trigger(command);
        QVERIFY(user.settle());
        QCOMPARE(files.bytes(target), before);
        QVERIFY(user.notices.join(' ').contains("is open"));
    }

    void anExceptionInAnEventHandlerBecomesANotice() {
        Driver user(onCpu);
        QTimer::singleShot(0, &user.window, [] { throw std::bad_alloc(); });
        QTRY_COMPARE(user.notices, QStringList{"not enough memory"});
    }

    void copyingAndPastingEndsInAMessage() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer reserves more address space than the cap");
#endif
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({900, 600}))}) && !user.look().isNull());
        QFile statm("/proc/self/statm");
        QVERIFY(statm.open(QIODevice::ReadOnly));
        rlimit cap{statm.readAll().split(' ')[0].toULongLong() * 4096 + (100 << 20), RLIM_INFINITY};
        QCOMPARE(setrlimit(RLIMIT_AS, &cap), 0);
        const auto failures = [&] { return user.notices.filter("memory").size(); };
        for (int turn = 0; turn < 500 && failures() < 5 && user.settle(); ++turn) {
            user.trigger("copyScreenshot");
            user.trigger("paste");
        }
        cap.rlim_cur = RLIM_INFINITY;
        setrlimit(RLIMIT_AS, &cap);
        QVERIFY(failures() >= 5);
        QVERIFY(user.open({files.add("b.png", grey({64, 64}, 20))}));
        user.workspace().viewModel.chooseMode(ViewMode::Single);
        QCOMPARE(levelShown(user), 20);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(CommandsTest)
#include "commands_test.moc"
