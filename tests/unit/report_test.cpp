#include "report/page.h"

#include <gtest/gtest.h>

namespace icd {
namespace {

TEST(Page, WrapsUnderTheLeadAndKeepsPathsWhole) {
    Page page({false, false, false, false, 20});
    page.paragraph({"fix: "}, "one two three four /a/path/longer/than/the/page");
    EXPECT_EQ(page.text(), "fix: one two three\n     four\n     /a/path/longer/than/the/page\n");
}

} // namespace
} // namespace icd
