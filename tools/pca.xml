<tool id="splicecombo_pca" name="SpliceCombo PCA" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 3: encode windows and find their principal components</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_3960"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
ln -s '$windows' input &&
@SPLICECOMBO@ pca input
#if $method != 'same'
    --method $method
#end if
@PCA_SETTINGS@
@THREADS@
--output pca.npz
@STAGE_PLOT@
    ]]></command>
    <inputs>
        <param name="windows" type="data" format="npz" label="Windows" help="The output of SpliceCombo extract."/>
        <param argument="--method" type="select" label="Method">
            <option value="same" selected="true">The one chosen in SpliceCombo extract</option>
            <expand macro="methods" default="false"/>
        </param>
        <expand macro="stage_plot_choice" label="Plot the explained variance" help="For the default method and Maji and Kanrar's."/>
        <expand macro="pca_settings"/>
    </inputs>
    <outputs>
        <data name="components" format="npz" from_work_dir="pca.npz" label="@JOB@: components"/>
        <expand macro="stage_plot" label="explained variance"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="windows" value="windows.npz" ftype="npz"/>
            <param name="method" value="paper"/>
            <section name="pca">
                <conditional name="keep">
                    <param name="rule" value="count"/>
                    <param name="components" value="5"/>
                </conditional>
            </section>
            <expand macro="archive_output" name="components" summary="\b5 components"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each window into numbers, as the method prescribes, and replaces them with their
principal components (PCA), which are uncorrelated. A method without PCA is only encoded.

**Outputs**

- **Components**: a binary file for *SpliceCombo CBR*.
- **Explained variance**, if asked for: each component's share, and the running total.

The job's summary reads like this::

    Donor PCA: 39 features to 4 components, with 39.3% of the variance

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
