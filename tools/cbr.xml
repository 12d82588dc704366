<tool id="splicecombo_cbr" name="SpliceCombo CBR" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 4: weight the features and cluster similar cases</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_3432"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
ln -s '$components' input &&
@SPLICECOMBO@ cbr input
@CBR_SETTINGS@
@THREADS@
--output cbr.npz
@STAGE_PLOT@
    ]]></command>
    <inputs>
        <param name="components" type="data" format="npz" label="Components" help="The output of SpliceCombo PCA."/>
        <expand macro="stage_plot_choice" label="Plot the weights and clusters" help="For the default method and Maji and Kanrar's."/>
        <expand macro="cbr_settings"/>
    </inputs>
    <outputs>
        <data name="cases" format="npz" from_work_dir="cbr.npz" label="@JOB@: cases"/>
        <expand macro="stage_plot" label="weights and clusters"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="components" value="pca.npz" ftype="npz"/>
            <param name="picture" value="pdf"/>
            <section name="cbr">
                <param name="beta" value="0.9"/>
                <param name="min_weight" value="0.5"/>
            </section>
            <expand macro="picture_output" name="plot" ftype="pdf"/>
            <expand macro="archive_output" name="cases" summary="retained"/>
            <assert_command>
                <has_text_matching expression="--beta 0.9\s+--min-weight 0.5"/>
                <not_has_text text="--alpha"/>
            </assert_command>
        </test>
        <!-- The wrong stage's file -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="components" value="windows.npz" ftype="npz"/>
            <assert_stderr>
                <has_text text="run SpliceCombo PCA first"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Case-based reasoning (CBR) treats each window as a case, and has two phases. The first learns
a weight for each feature, so that pairs of cases are either clearly alike or clearly unlike.
The second clusters nearly identical cases and retains one true and one false case from each
cluster, for the SVM to learn from. A method without CBR passes through unchanged.

**Outputs**

- **Cases**: a binary file for *SpliceCombo SVM*.
- **Weights and clusters**, if asked for: how the first phase's objective E(v) fell, the
  weights that it reached, and the sizes of the clusters.

The job's summary reads like this::

    Donor CBR: E(v) 0.4979 to 0.4977, weights 0.70 to 1.00; retained 40,834 of 40,834 cases

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
