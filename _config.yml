# A course of your own: change these three, then run `make notebooks book`. See docs/own-course.md.
title: "Why Models Generalize"
author: "the authors of Why Models Generalize"
chapters: all  # or, for example, 1-8, 12, 22-24

copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", ".*/**", _build, build, notebooks, coursework, tests, labsupport, labstaff, "**.egg-info"]

execute:
  execute_notebooks: cache  # book/_ext/execution.py keys the cache on the package and fills it
  allow_errors: false
  stderr_output: error
  timeout: 900

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  use_repository_button: false
  home_page_in_navbar: true
  favicon: book/_static/favicon.svg
  extra_footer: >-
    Text under <a href="https://creativecommons.org/licenses/by-sa/4.0/">CC BY-SA 4.0</a>,
    code under the MIT licence.

launch_buttons:  # book/_ext/launch.py adds buttons that lead to notebooks/ instead
  binderhub_url: ""
  colab_url: ""

repository:
  url: ""  # set the address with `make repository URL=...`, not here

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false  # book/_ext/printing.py arranges the book instead
  latex_documents:
    targetname: why-models-generalize.tex

sphinx:
  local_extensions:
    book._ext: .
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx_exercise
    - sphinxcontrib.bibtex
  recursive_update: true
  config:
    language: en
    bibtex_reference_style: author_year_round
    bibtex_bibfiles: [book/references.bib]
    bibtex_default_style: plain
    autodoc_typehints: none
    autodoc_member_order: bysource
    autodoc_inherit_docstrings: false
    add_module_names: false
    toc_object_entries: false
    napoleon_custom_sections: [[Attributes, params_style]]
    html_use_index: false
    math_numfig: true
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    prf_realtyp_to_countertyp:  # one counter, so that results are easy to find
      {definition: theorem, lemma: theorem, proposition: theorem, corollary: theorem,
       example: theorem, remark: theorem, algorithm: theorem}
    latex_domain_indices: false
    latex_table_style: [booktabs]
    latex_elements:  # book/_ext/preamble.tex has the rest
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      fncychap: ""
      makeindex: ""
      printindex: ""
    html_static_path: [book/_static]
    html_context: {default_mode: auto}
    html_copy_source: false
    html_domain_indices: false
    html_math_renderer: typeset  # book/_ext/mathematics.py
    html_theme_options:
      use_download_button: false
      use_fullscreen_button: false
      navigation_with_keys: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
