from read.support import prose, read, running, skipped


def test_cells_text_and_magics():
    lesson = read(
        "a.py",
        '''
        # ---
        # jupyter:
        #   kernelspec:
        #     language: python
        # ---

        # %% [markdown]
        # # Title
        #
        # It is 2<!-- = x -->.
        # ```python
        # shown = 1
        # ```

        # %%
        # %%time
        x = 2

        #%% A title
        # % of rows
        text = """
        # %%
        """
        # !echo hi

        # %% [md]
        """
        Quoted 3.
        """

        # %% [raw]
        # raw
        ''',
    )
    assert prose(lesson) == ["# Title", "It is 2<!-- = x -->.", "Quoted 3."]
    assert running(lesson) == ["%%time\nx = 2", '# % of rows\ntext = """\n# %%\n"""\n!echo hi']
    assert list(skipped(lesson)) == ["shown = 1", "raw"]


def test_a_command_that_an_author_commented_out_stays_so():
    assert running(read("a.py", "# %%\n# !rm data\nx = 1")) == ["# !rm data\nx = 1"]


def test_a_gallery_example():
    lesson = read(
        "plot_a.py",
        '''
        """
        Title
        =====

        It has 2 parts.
        """
        x = 1

        ##############################
        # Part
        # ----
        # It is 1.

        # a comment
        print(x)

        # %%
        # The end.
        ''',
    )
    assert prose(lesson) == ["Title", "It has 2 parts.", "Part", "It is 1.", "The end."]
    assert running(lesson) == ["x = 1", "# a comment\nprint(x)"]


def test_a_script_without_markers_is_one_cell():
    source = '#!/usr/bin/env python\n"""Add."""\nx = 1\n\nprint(x'
    assert running(read("a.py", source)) == [source]
